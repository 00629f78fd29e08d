"""From a submission to a report: load it, bind its parts, put the cases to them, and judge the replies."""

from verifier.engine.examination import examine, examine_loaded

__all__ = ["examine", "examine_loaded"]
