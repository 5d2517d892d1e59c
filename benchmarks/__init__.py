"""`make bench` and `make soak`. docs/performance.md gives the method and the figures."""
