#pragma once

#include "engine/metrics/reliability.h"
#include "storage/survey/filter.h"

namespace weedscope {

/// A model's answers against the truth. An unsure answer is judged by its top class like any other.
struct Evaluation {
    std::vector<std::string> classes;
    std::vector<bool> isWeed;
    Confusion confusion;
    /// Of a survey: the species of each class, and how many of the truths are reviews.
    std::vector<SpeciesId> species = {};
    std::int64_t reviews = 0;

    double unsureBelow = defaultUnsureBelow;
    /// These two are empty for a compared run, whose confidences a survey does not hold.
    Reliability reliability = {};
    /// The right ones among the answers that are not unsure.
    Share sure = {};

    void add(std::size_t truth, std::size_t answer, double confidence);
    [[nodiscard]] Share unsure() const { return {reliability.answers() - sure.whole, reliability.answers()}; }
};

/// Of the shown run, and then of the compared one if there is one. Both are judged on the same records: those that have
/// a truth and an answer from each.
std::vector<Evaluation> evaluate(const Survey& survey, const Scope& scope, Truth truth);

} // namespace weedscope
