"""How fast is it, beside other graders? Run `python -m benchmarks.speed --help`."""
