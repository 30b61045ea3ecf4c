"""The `treecast` command."""
