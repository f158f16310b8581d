#include "storage/survey/evaluation.h"

#include "storage/survey/summary.h"

namespace weedscope {

void Evaluation::add(std::size_t truth, std::size_t answer, double confidence)
{
    confusion.add(truth, answer);
    reliability.add(confidence, truth == answer);
    if (confidence >= unsureBelow) {
        sure.part += truth == answer ? 1 : 0;
        ++sure.whole;
    }
}

std::vector<Evaluation> evaluate(const Survey& survey, const Scope& scope, Truth truth)
{
    const bool compares = survey.runPair().compared != 0;
    const auto truthAt = [&](RecordRef ref) { return truthOf(survey.photo(ref), survey.record(ref), truth); };
    Records records = select(survey, {scope});
    std::erase_if(records, [&](RecordRef ref) {
        return truthAt(ref) == noSpecies || (compares && survey.record(ref).compared == noSpecies);
    });

    std::vector<bool> occurs(survey.species().size());
    for (const RecordRef ref : records)
        for (const SpeciesId species :
             {truthAt(ref), survey.record(ref).named, compares ? survey.record(ref).compared : truthAt(ref)})
            occurs[species] = true;
    Evaluation blank;
    std::vector<std::size_t> place(occurs.size());
    for (const SpeciesId species : listedSpecies(survey)) {
        if (occurs[species]) {
            place[species] = blank.species.size();
            blank.species.push_back(species);
            blank.classes.push_back(survey.nameOf(species));
            blank.isWeed.push_back(survey.species()[species].isWeed);
        }
    }
    blank.confusion = Confusion(blank.species.size());
    blank.unsureBelow = survey.threshold();

    std::vector<Evaluation> evaluations(compares ? 2 : 1, blank);
    for (std::size_t side = 0; side < evaluations.size(); ++side) {
        for (const RecordRef ref : records) {
            const Record& record = survey.record(ref);
            if (side == 0)
                evaluations[side].add(place[truthAt(ref)], place[record.named], record.confidence);
            else
                evaluations[side].confusion.add(place[truthAt(ref)], place[record.compared]);
            evaluations[side].reviews += truth != Truth::Labels && record.isReviewed() ? 1 : 0;
        }
    }
    return evaluations;
}

} // namespace weedscope
