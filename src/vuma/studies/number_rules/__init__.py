"""How sparse are the number rules that people think of? (Perfors and Navarro, 2009)"""
