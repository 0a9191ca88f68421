#pragma once

#include <span>

#include "lineage/summary.h"

namespace steward {

// The blobs of the store's format 1; docs/lineage.md describes them. Decoding throws Error if a blob is damaged.

// All but the node's key and days.
std::string encode_node(const Node& node);
void decode_node(std::string_view bytes, Node& node);

std::string encode_event(const Event& event);
Event decode_event(std::string_view bytes);

std::string encode_days(std::span<const DayCount> days);
void decode_days(std::string_view bytes, std::vector<DayCount>& appended_to);

std::string encode_spans(std::span<const Span> spans);
std::vector<Span> decode_spans(std::string_view bytes);

std::string encode_summary(const Summary& summary);
// Each of these takes one off the front of `bytes`. A summary points into them.
Summary take_summary(std::string_view& bytes);
std::uint64_t take_varint(std::string_view& bytes);
void append_varint(std::string& out, std::uint64_t number);

}  // namespace steward
