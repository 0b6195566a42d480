#include "language/word_data.h"

namespace seamline::language {

const WordLists& word_data() {
  static const WordLists lists{
#include "words/en.txt.inc"
      ,
#include "words/zh.txt.inc"
  };
  return lists;
}

}  // namespace seamline::language
