"""A small web on loopback, for the demo, the tests and the benchmarks."""

from netres.demo.web import DemoWeb

__all__ = ["DemoWeb"]
