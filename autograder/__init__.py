"""Staff tools: build, verify and grade a course."""

import sys

# Otter and nbformat import jsonschema, which would spend two seconds loading this optional checker
# of URLs. No command needs it, and None marks it as absent.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
