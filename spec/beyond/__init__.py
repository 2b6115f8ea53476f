"""Beyond the papers"""
