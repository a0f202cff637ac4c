import { type Files, repository } from './workspace.js'

/** A small, healthy Python project: two modules that work together, one that stands apart, tests and a doc. */
export const SHOP: Files = {
  'pyproject.toml': '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
  'shop/__init__.py': '',
  'shop/tax.py': `RATES = {"de": 19, "fr": 20}


def vat(net, country):
    """The value added tax on a net price."""
    return net * RATES[country] / 100


def round_cents(amount):
    return round(amount, 2)
`,
  'shop/cart.py': `from shop.tax import round_cents, vat


class Cart:
    def __init__(self, country):
        self.country = country
        self.prices = []

    def gross_total(self):
        net = sum(self.prices)
        return round_cents(net + vat(net, self.country))
`,
  'shop/mailer.py': `def send_newsletter(subscribers):
    return [f"Dear {name}" for name in subscribers]
`,
  'tests/test_tax.py': `from shop.tax import round_cents, vat


def test_vat():
    assert vat(100, "de") == 19


def test_round_cents():
    assert round_cents(1.239) == 1.24
`,
  'tests/test_cart.py': `from shop.cart import Cart


def test_gross_total_of_empty_cart():
    assert Cart("de").gross_total() == 0
`,
  'docs/pricing.md': `# Pricing

Prices are stored net.

## VAT

The vat rate depends on the country.

## Discounts

There are none.
`,
}

export const shop = (extra: Files = {}) => repository({ ...SHOP, ...extra })

/** The text of a Beads export. */
export const beadsFile = (...beads: object[]) => beads.map((bead) => `${JSON.stringify(bead)}\n`).join('')
