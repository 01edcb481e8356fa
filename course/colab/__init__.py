"""What the Colab copy of a notebook needs, which is one file with no course installed beside it.

`added_code` has the cells that such a copy adds, `arrival` is what the first of them runs, and
`menus` names Colab's commands.
"""
