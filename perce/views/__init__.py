"""From runs to things that people look at: scenes for the player, and exports."""
