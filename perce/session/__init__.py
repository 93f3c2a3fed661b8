"""One visitor, whatever the host: the experiment, undo, the controls and the scene."""
