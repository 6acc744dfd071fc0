from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = ROOT / "build" / "bin" / "tacheo"
