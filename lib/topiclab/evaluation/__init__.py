"""How good is a fitted model?"""
