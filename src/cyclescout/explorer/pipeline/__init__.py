"""One exploration, which `exploration.py` leads:

candidates ► shared_choices ► costing ► settling (selecting ⇄ verifying) ► writing_up
"""
