"""Speed, measured beside a baseline in the same run: `python -m benchmarks`. docs/speed.md has the figures."""
