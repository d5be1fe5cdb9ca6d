"""Where the shipped rulesets and scripts are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "rulesets").is_dir() else _PACKAGE.parent

RULESETS_DIR = _ROOT / "rulesets"
LSL_DIR = _ROOT / "lsl"
