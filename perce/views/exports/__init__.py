"""Files to take away that need no browser. docs/exports.md describes each."""
