"""The templates, static files and examples are inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES, STATIC, DATA = _ROOT / "templates", _ROOT / "static", _ROOT / "data"
