"""Other people's C, ranked by direct simulation. None of their code is here: a descriptor says how to build it.

finding ► settings ► (compiling ► linking ► timing) ⇄ search ► tuning
"""
