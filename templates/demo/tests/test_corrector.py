import unittest

from spell.corrector import Corrector


class CorrectorTest(unittest.TestCase):
    def test_a_neighbouring_key_beats_a_commoner_word(self):
        corrector = Corrector({"cart": 5, "card": 1})
        self.assertEqual(corrector.frequency("carf"), "cart")
        self.assertEqual(corrector.keyboard("carf"), "card")
