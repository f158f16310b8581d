#pragma once

#include "storage/survey/filter.h"

namespace weedscope {

struct SpeciesTotal {
    SpeciesId species = noSpecies;
    /// Photos and tiles that it is sure or reviewed in.
    std::int64_t records = 0;
    /// The unsure ones whose top class it is. They are not among its records.
    std::int64_t unsure = 0;
    std::int64_t reviewed = 0;
    /// The share of what was photographed that it is sure or reviewed in. Each photo counts the same.
    double cover = 0;
};

struct Summary {
    /// Every species of the project, in its order.
    std::vector<SpeciesTotal> species;
    std::int64_t photos = 0;
    std::int64_t located = 0;
    /// The unsure too.
    std::int64_t records = 0;
    std::int64_t tiles = 0;
    std::int64_t unsure = 0;
    std::int64_t reviewed = 0;
    double weedCover = 0;
    double unsureCover = 0;
};

Summary summarise(const Survey& survey, std::span<const RecordRef> records);

/// Cover is then a share of all that the filter's scope holds, so that one species alone does not cover everything.
Summary summarise(const Survey& survey, const Filter& filter);

/// The species that the project has now, in its order.
std::vector<SpeciesId> listedSpecies(const Survey& survey);

/// The days on which photos were taken, in order.
std::vector<std::string> daysOf(const Survey& survey, std::span<const RecordRef> records);

Records recordsOfPhoto(const Survey& survey, std::uint32_t photo);

} // namespace weedscope
