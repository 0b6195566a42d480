#include "base/lru_cache.h"

#include <gmock/gmock.h>

namespace seamline {
namespace {

TEST(LruCache, DropsWhatWasUsedLongestAgo) {
  LruCache<char, int> cache(20);
  cache.put('a', std::make_shared<int>(1), 10);
  cache.put('b', std::make_shared<int>(2), 10);
  cache.find('a');
  cache.put('c', std::make_shared<int>(3), 10);
  EXPECT_TRUE(cache.find('a'));
  EXPECT_FALSE(cache.find('b'));
}

TEST(LruCache, AReplacedValueGivesBackItsBytes) {
  LruCache<char, int> cache(20);
  cache.put('a', std::make_shared<int>(1), 20);
  cache.put('a', std::make_shared<int>(2), 5);
  cache.put('b', std::make_shared<int>(3), 15);
  EXPECT_THAT(cache.find('a'), ::testing::Pointee(2));
}

TEST(LruCache, KeepsTheNewestValueEvenOverBudget) {
  LruCache<char, int> cache(20);
  cache.put('a', std::make_shared<int>(1), 1);
  cache.put('b', std::make_shared<int>(2), 99);
  EXPECT_FALSE(cache.find('a'));
  EXPECT_TRUE(cache.find('b'));
}

}  // namespace
}  // namespace seamline
