import { expect, it } from 'vitest'
import { Lines } from '../../../src/base/lines.js'
import { headerOf } from '../../../src/languages/outline/header.js'

it.each([
  ['a.kt', '@file:JvmName("A")\npackage shop\nimport tax.*', '/** A. */\nclass A'],
  ['a.scala', 'package shop\nimport tax.{\n  Vat\n}', 'package object cart {\n  val a = 1\n}'],
  ['a.swift', '@testable import Shop', 'package func a() {\n}'],
  ['a.dart', "library;\nimport 'a.dart';\nexport 'b.dart';", 'class A {}'],
  ['a.lua', '--[[ A\nblock ]]\nlocal a = require("a")', 'require("b").setup({\n  c = 1,\n})'],
  ['a.zig', 'const std = @import("std");\npub const A = @import("a.zig");', 'const b = 1;'],
  ['a.hs', '{-# LANGUAGE CPP #-}\nmodule A\n  ( a\n\n  , b\n  ) where\n\nimport B\n  (c)', 'a = 1'],
  ['a.rb', "require 'a'", 'module A\n  B = 1\nend'],
  ['a.sh', '#!/bin/sh\n. ./lib.sh\nsource b.sh', 'a() { :; }'],
  ['a.vue', '<script setup lang="ts">\nimport a from "./a"', 'const b = 1'],
  ['a.proto', 'syntax = "proto3";\npackage shop;\noption go_package = "shop";', 'message A {}'],
])('the header of %s ends where its code starts', (path, header, code) => {
  expect(headerOf(path, new Lines(Buffer.from(`${header}\n\n${code}\n`))).lastLine).toBe(header.split('\n').length)
})
