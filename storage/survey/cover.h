#pragma once

#include "storage/survey/survey.h"

#include <map>

namespace weedscope {

/// Its records are what a finder found, and leave the ground between them out.
bool wasSearched(const Survey& survey, const SurveyPhoto& photo);

/// It was not named as a whole, but by its tiles or its plants.
bool wasCut(const Survey& survey, const SurveyPhoto& photo);

/// How much of its photo each record stands for. It lasts only while the survey does not change.
class PhotoShares {
public:
    struct Share {
        /// The part of its box that no other record has.
        double shown = 0;
        /// With its part of the ground between found plants. Those of a photo add up to 1.
        double examined = 0;
    };

    explicit PhotoShares(const Survey& survey) : m_survey(survey) {}

    Share of(RecordRef ref);

private:
    const Survey& m_survey;
    std::map<std::uint32_t, std::vector<double>> m_ofSearched;
};

} // namespace weedscope
