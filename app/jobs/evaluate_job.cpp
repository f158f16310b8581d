#include "app/jobs/evaluate_job.h"

#include "storage/survey/labelling.h"

#include <unordered_map>

namespace weedscope {

Evaluation evaluate(ClassifyJob& job, const LabelledPhotos& labelled, const std::filesystem::path& project,
                    const OutcomeSink& sink)
{
    Paths files;
    std::unordered_map<std::string, int> truths;
    for (const LabelledPhoto& photo : labelled.photos)
        truths[files.emplace_back(photo.file)] = photo.label;
    job.setPaths(std::move(files));
    Evaluation evaluation{labelled.classes, {}, Confusion(labelled.classes.size())};
    for (const std::string& name : labelled.classes)
        evaluation.isWeed.push_back(speciesNamed(name).isWeed);
    job.run([&](Outcomes& outcomes) {
        // A row that names a folder brings in photos that have no label.
        for (const Result& result : outcomes.results)
            if (const auto truth = truths.find(result.file); truth != truths.end())
                evaluation.add(truth->second, result.answers[0].prediction.label,
                               result.answers[0].prediction.confidence);
        sink(outcomes);
    });
    if (!project.empty()) {
        const Project store(project);
        storeLabels(store, Survey(store), labelled);
    }
    return evaluation;
}

} // namespace weedscope
