#include "models/grading.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <future>
#include <queue>

namespace steward {
namespace {

constexpr std::array<std::string_view, 4> kGradeNames{"P0", "P1", "P2", "P3"};
// Every node weighs 1, and a marked one this much.
constexpr std::array<double, 4> kMarkWeights{100, 30, 10, 3};
constexpr double kDamping = 0.85;
// After this many rounds, what is still to come is under 1% of the score.
constexpr int kRounds = 30;
// Scores that earn a grade with no mark downstream. A task with five dependents, each with its own table, scores 8.5.
// P0 is never earned: only people can say that something is critical.
constexpr double kScoreForP2 = 8;
constexpr double kScoreForP1 = 200;

constexpr std::uint32_t kUnmarked = std::numeric_limits<std::uint32_t>::max();

std::vector<std::pair<Grade, NodeId>> marks_in(const Snapshot& snapshot) {
  std::vector<std::pair<Grade, NodeId>> marks;
  for (NodeId id = 0; id < snapshot.size(); ++id) {
    if (!is_job(snapshot.key(id).type)) continue;
    const auto* mark = std::ranges::find(kGradeNames, snapshot.attributes(id).text("grade").value_or(""));
    if (mark != kGradeNames.end()) marks.emplace_back(static_cast<Grade>(mark - kGradeNames.begin()), id);
  }
  return marks;
}

Grade earned_by(double score) {
  if (score >= kScoreForP1) return Grade::p1;
  return score >= kScoreForP2 ? Grade::p2 : Grade::p3;
}

// Sums differ in their last bits with the order in which names arrived; answers must not.
double steadied(double score) {
  return std::round(score * 1e4) / 1e4;
}

}  // namespace

std::string_view name_of(Grade grade) {
  return kGradeNames.at(static_cast<std::size_t>(grade));
}

Grading::Grading(const Snapshot& snapshot) : snapshot_(snapshot) {
  std::vector<Arc> arcs = snapshot.arcs();
  std::erase_if(arcs, [](const Arc& arc) { return arc.first == arc.second; });
  downstream_ = Adjacency(snapshot.size(), arcs);
  for (Arc& arc : arcs) std::swap(arc.first, arc.second);
  const Adjacency upstream(snapshot.size(), arcs);
  const std::vector<std::pair<Grade, NodeId>> marks = marks_in(snapshot);
  auto spreading = std::async(std::launch::async, [&] { spread_floors(upstream, marks); });
  rank(upstream, marks);
  spreading.get();
}

void Grading::spread_floors(const Adjacency& upstream, const std::vector<std::pair<Grade, NodeId>>& marks) {
  floors_.resize(snapshot_.size());
  for (const Grade grade : {Grade::p0, Grade::p1, Grade::p2, Grade::p3}) {
    std::queue<NodeId> queue;
    const auto reach = [&](NodeId id, std::uint32_t distance) {
      if (floors_[id].distance != kUnmarked) return;
      floors_[id] = {grade, distance};
      queue.push(id);
    };
    for (const auto& [mark, id] : marks) {
      if (mark == grade) reach(id, 0);
    }
    for (; !queue.empty(); queue.pop()) {
      const NodeId id = queue.front();
      for (const NodeId source : upstream[id]) reach(source, floors_[id].distance + 1);
    }
  }
}

// Boost's page_rank cannot weigh its sources, so the rounds are written out.
void Grading::rank(const Adjacency& upstream, const std::vector<std::pair<Grade, NodeId>>& marks) {
  const NodeId size = snapshot_.size();
  std::vector<double> weights(size, 1);
  for (const auto& [mark, id] : marks) weights[id] = kMarkWeights.at(static_cast<std::size_t>(mark));
  std::vector<double> parts(size);
  for (NodeId id = 0; id < size; ++id) parts[id] = kDamping / std::max(1.0, static_cast<double>(upstream[id].size()));

  scores_ = weights;
  shares_.resize(size);
  const auto gather = [&](NodeId begin, NodeId end) {
    for (NodeId id = begin; id < end; ++id) {
      double score = weights[id];
      for (const NodeId dependent : downstream_[id]) score += shares_[dependent];
      scores_[id] = score;
    }
  };
  for (int round = 0; round < kRounds; ++round) {
    for (NodeId id = 0; id < size; ++id) shares_[id] = scores_[id] * parts[id];
    auto first_half = std::async(std::launch::async, gather, 0, size / 2);
    gather(size / 2, size);
    first_half.get();
  }
  std::ranges::transform(scores_, scores_.begin(), steadied);
  std::ranges::transform(shares_, shares_.begin(), steadied);
}

Grade Grading::grade(NodeId id) const {
  return std::min(floors_[id].grade, earned_by(scores_[id]));
}

bool Grading::is_set_by_mark(NodeId id) const {
  return floors_[id].distance != kUnmarked && floors_[id].grade == grade(id);
}

NodeId Grading::next_step(NodeId id, bool by_mark) const {
  NodeId best = kNoNode;
  for (const NodeId next : downstream_[id]) {
    const bool nearer = floors_[next].grade == floors_[id].grade && floors_[next].distance < floors_[id].distance;
    if (by_mark && !nearer) continue;
    const bool better = best == kNoNode || shares_[next] > shares_[best] ||
                        (shares_[next] == shares_[best] && snapshot_.key(next) < snapshot_.key(best));
    if (better) best = next;
  }
  return best;
}

Grading::Explanation Grading::explain(NodeId id, std::size_t longest_path) const {
  const bool by_mark = is_set_by_mark(id);
  Explanation explanation{{id}};
  std::vector<NodeId>& path = explanation.path;
  for (NodeId next = next_step(id, by_mark); next != kNoNode; next = next_step(next, by_mark)) {
    if (!by_mark && std::ranges::find(path, next) != path.end()) break;
    explanation.truncated = path.size() >= longest_path;
    if (explanation.truncated) break;
    path.push_back(next);
  }

  const std::string_view grade_name = name_of(grade(id));
  const Key& end = snapshot_.key(path.back());
  if (!by_mark) {
    explanation.reason = grade(id) == Grade::p3 ? "no graded service rests on it" : "much depends on it";
  } else if (floors_[id].distance == 0) {
    explanation.reason = fmt::format("it is marked {}", grade_name);
  } else if (explanation.truncated) {
    explanation.reason = fmt::format("a {} mark lies {} steps downstream", grade_name, floors_[id].distance);
  } else {
    explanation.reason = fmt::format("the {} {} {} rests on it", grade_name, name_of(end.type), end.ref.name);
  }
  return explanation;
}

}  // namespace steward
