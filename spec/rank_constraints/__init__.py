"""Mody and Zubkov, Geometry of Rank Constraints in Shallow Polynomial Neural Networks (MOSS 2025)"""
