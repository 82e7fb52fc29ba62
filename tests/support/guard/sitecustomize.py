"""Python imports this at start-up, so every child of the tests is confined to loopback."""

import loopback_only

loopback_only.install()
