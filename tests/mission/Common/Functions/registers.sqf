TOY_FNC_Twice = {_this * 2};
