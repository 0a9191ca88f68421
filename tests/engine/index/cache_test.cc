#include "engine/index/cache.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "base/error.h"

namespace steward::engine {
namespace {

struct Block {
  std::uint64_t size;

  std::uint64_t bytes() const { return size; }
};

bool was_made(Cache& cache, std::uint64_t part, std::uint64_t size = 10'000) {
  bool made = false;
  cache.get<Block>({.part = part}, [&] {
    made = true;
    return Block{size};
  });
  return made;
}

TEST(Cache, EvictsTheLeastRecentlyUsed) {
  Cache cache(25'000);
  EXPECT_TRUE(was_made(cache, 1));
  EXPECT_TRUE(was_made(cache, 2));
  EXPECT_FALSE(was_made(cache, 1));
  EXPECT_TRUE(was_made(cache, 3));
  EXPECT_FALSE(was_made(cache, 1));
  EXPECT_TRUE(was_made(cache, 2));
  EXPECT_LE(cache.bytes(), 25'000U);
}

TEST(Cache, LetsGoOfWhatIsForgotten) {
  Cache cache(1'000'000);
  was_made(cache, 1);
  const std::uint64_t of_one = cache.bytes();
  cache.get<Block>({.owner = 7}, [] { return Block{5'000}; });
  cache.forget({7});
  EXPECT_EQ(cache.bytes(), of_one);
  EXPECT_FALSE(was_made(cache, 1));
}

TEST(Cache, GivesWhatIsTooLargeToKeep) {
  Cache cache(100);
  EXPECT_EQ(cache.get<Block>({}, [] { return Block{5000}; })->size, 5000U);
  EXPECT_EQ(cache.bytes(), 0U);
}

TEST(Cache, TriesAgainAfterAFailure) {
  Cache cache(25'000);
  EXPECT_THROW(cache.get<Block>({.part = 1}, []() -> Block { throw Error("unreadable"); }), Error);
  EXPECT_TRUE(was_made(cache, 1));
}

TEST(Cache, MakesEachThingOnceForManyThreads) {
  Cache cache(1'000'000);
  std::atomic<int> made = 0;
  const auto ask_for_all = [&] {
    for (std::uint64_t part = 0; part < 500; ++part) made += was_made(cache, part, 1) ? 1 : 0;
  };
  {
    const std::jthread second(ask_for_all);
    const std::jthread third(ask_for_all);
    ask_for_all();
  }
  EXPECT_EQ(made, 500);
}

}  // namespace
}  // namespace steward::engine
