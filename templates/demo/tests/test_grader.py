import unittest

from spell.grader import is_correct


class GraderTest(unittest.TestCase):
    def test_the_word_itself_is_right(self):
        self.assertTrue(is_correct("mill", "mill"))

    def test_a_near_miss_is_wrong(self):
        self.assertFalse(is_correct("milk", "mill"))
