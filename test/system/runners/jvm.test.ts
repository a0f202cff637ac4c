import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { checkPlantedFault } from './planted-fault.js'

const SOURCE = 'tax/src/main/java/shop/Tax.java'
const TEST = 'tax/src/test/java/shop/TaxTest.java'
const SOURCES = {
  [SOURCE]: 'package shop;\n\npublic class Tax {\n  static int vat(int net) {\n    return net * 20 / 100;\n  }\n}\n',
  [TEST]: `package shop;

import org.junit.Test;

public class TaxTest {
  @Test
  public void addsVat() {
    org.junit.Assert.assertEquals(10, Tax.vat(50));
  }
}
`,
}
const TAX = { source: SOURCE, test: TEST, named: 'addsVat', failing: ['addsVat'] }

const REPOSITORY = '/usr/share/maven-repo'

function plugin(name: string) {
  const version = readdirSync(`${REPOSITORY}/org/apache/maven/plugins/${name}`).find((entry) =>
    /^\d[\d.]+$/.test(entry),
  )
  return `<plugin><artifactId>${name}</artifactId><version>${version}</version></plugin>`
}

test('Maven runs a method in a module', () => {
  const parent = '<groupId>shop</groupId><artifactId>all</artifactId><version>1</version>'
  const log = checkPlantedFault({
    ...TAX,
    files: {
      ...SOURCES,
      '.mvn/maven.config': `--offline\n--batch-mode\n-Dmaven.repo.local=${REPOSITORY}\n`,
      '.mvn/jvm.config': '-XX:TieredStopAtLevel=1\n',
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion>${parent}<packaging>pom</packaging>
<modules><module>tax</module></modules>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${['resources', 'compiler', 'surefire'].map((name) => plugin(`maven-${name}-plugin`)).join('')}</plugins></build>
</project>`,
      'tax/pom.xml': `<project><modelVersion>4.0.0</modelVersion><parent>${parent}</parent><artifactId>tax</artifactId></project>`,
    },
    command: /^mvn test -pl tax /,
    ran: /Tests run: 1, Failures: 0/,
  })
  expect(log.tests).toEqual([{ name: 'addsVat', path: TEST }])
})

test('Gradle runs a method in a subproject', () => {
  checkPlantedFault({
    ...TAX,
    files: {
      ...SOURCES,
      'settings.gradle': "include 'tax'\n",
      'tax/build.gradle': `apply plugin: 'java'
dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
test { testLogging { events 'passed', 'failed' } }
`,
    },
    command: /^gradle :tax:test /,
    ran: /addsVat PASSED/,
    env: { GRADLE_OPTS: '-Dorg.gradle.daemon=false -XX:TieredStopAtLevel=1', GRADLE_USER_HOME: 'build/home' },
  })
})

test('Ant runs a class through the property that the build has for it', () => {
  checkPlantedFault({
    ...TAX,
    named: undefined,
    files: {
      ...SOURCES,
      'build.xml': `<project><property name="jars" value="/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"/>
<target name="test"><delete dir="build"/><mkdir dir="build"/>
<javac srcdir="tax/src" destdir="build" classpath="\${jars}" debug="true" includeantruntime="false"/>
<junit haltonfailure="true"><classpath path="build:\${jars}"/><formatter type="plain" usefile="false"/>
<test name="\${case}"/></junit></target></project>`,
    },
    command: /^ant test -Dcase=shop\.TaxTest$/,
    ran: /Tests run: 1, Failures: 0/,
    env: { ANT_OPTS: '-XX:TieredStopAtLevel=1' },
  })
})
