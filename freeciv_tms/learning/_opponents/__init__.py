"""Foreseeing a rival's declaration of war."""
