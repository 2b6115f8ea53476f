"""Expressivity of Shallow Neural Networks over Finite Fields (anonymous review version)"""
