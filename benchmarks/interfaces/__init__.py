"""Times every interface of deskbell. `python -m benchmarks.interfaces --help` says how."""
