#include "policy/word_data.h"

namespace seamline::policy {

const WordLists& word_data() {
  static const WordLists lists{
#include "words/en.txt.inc"
      ,
#include "words/zh.txt.inc"
  };
  return lists;
}

}  // namespace seamline::policy
