"""Where rows come from: built-in sets, clicked points and files."""
