#include "storage/survey/cover.h"

#include "engine/imaging/boxes.h"
#include "engine/imaging/tiles.h"

namespace weedscope {

bool wasSearched(const Survey& survey, const SurveyPhoto& photo)
{
    return !photo.records.empty() && !survey.run(photo.run).run.choice.finder.empty();
}

bool wasCut(const Survey& survey, const SurveyPhoto& photo)
{
    return wasSearched(survey, photo) || (!photo.records.empty() && !photo.records[0].box.isWhole());
}

PhotoShares::Share PhotoShares::of(RecordRef ref)
{
    const SurveyPhoto& photo = m_survey.photo(ref);
    const Box box = m_survey.record(ref).box;
    if (box.isWhole() || !wasSearched(m_survey, photo)) {
        const double share = shareOfPhoto(box, photo.facts.size);
        return {share, share};
    }
    std::vector<double>& shares = m_ofSearched[ref.photo];
    if (shares.empty()) {
        std::vector<Box> boxes(photo.records.size());
        std::ranges::transform(photo.records, boxes.begin(), &Record::box);
        shares = sharesOfPhoto(boxes, photo.facts.size);
    }
    return {shares[ref.record], 1.0 / static_cast<double>(shares.size())};
}

} // namespace weedscope
