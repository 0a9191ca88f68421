#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/time.h"

namespace steward {

// A value in a YAML file, which knows its place. Whatever is wrong with it throws Error of kind `usage`, as
// "file:line: cause".
class Yaml {
 public:
  static Yaml load(const Path& file);
  static Yaml parse(const std::string& text, const std::string& file_name);

  struct Member {
    std::string_view key;
    std::function<void(const Yaml&)> read;
  };

  // Hands each key's value to its reader. Any other key is an error that names the nearest right one.
  // An empty value counts as an empty mapping.
  void read(const std::vector<Member>& members) const;

  // A mapping whose keys are free.
  std::vector<std::pair<std::string, Yaml>> entries() const;
  // A list. One value counts as a list of one, and an empty value as an empty list.
  std::vector<Yaml> items() const;

  std::string text() const;
  std::vector<std::string> texts() const;
  std::int64_t integer(std::int64_t least) const;
  double number(double least, double most) const;
  bool flag() const;
  Duration duration(Duration least = {}) const;
  std::uint64_t bytes() const;
  // The position of its text among `choices`; `noun` says in a message what they are.
  std::size_t choice(std::string_view noun, const std::vector<std::string_view>& choices) const;

  // As JSON. A plain word that reads as a number, true or false is one.
  std::string json_text() const;

  // An empty value at this one's place, to stand for a section that was left out.
  Yaml absent() const;

  const std::string& place() const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  struct Value;
  class Builder;
  explicit Yaml(std::shared_ptr<const Value> value) : value_(std::move(value)) {}

  std::shared_ptr<const Value> value_;
};

}  // namespace steward
