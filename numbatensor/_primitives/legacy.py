from typing import Any

Plan = Any
