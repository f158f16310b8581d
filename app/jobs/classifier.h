#pragma once

#include "app/jobs/looking.h"
#include "engine/engines/engine.h"
#include "engine/imaging/heat_map.h"
#include "engine/imaging/photo_finder.h"
#include "storage/survey/survey.h"

#include <atomic>
#include <functional>
#include <stop_token>

namespace weedscope {

using PhotoSource = std::function<std::optional<FoundPhoto>()>;
using OutcomeSink = std::function<void(Outcomes&)>;

/// A model loaded on an engine.
class Classifier {
public:
    /// Throws Error if either cannot be had.
    explicit Classifier(const RunChoice& choice);
    /// With the model of an earlier run. Throws Error if that has changed since.
    static Classifier again(const Run& run, const std::string& engine, const EngineOptions& options = {});

    [[nodiscard]] const Model& model() const { return m_file.model; }
    [[nodiscard]] Engine& engine() const { return *m_engine; }
    [[nodiscard]] const Run& run() const { return m_run; }

    /// Decodes, resizes and scores photos on every thread at once, holding only a few for each thread. Outcomes reach
    /// the sink in the source's order, gathered for about a tenth of a second, and never from two threads at a time.
    /// After a stop, the photos under way are still delivered.
    void classify(const PhotoSource& source, const OutcomeSink& sink, const std::stop_token& stop) const;
    /// What the user should know of the photos since the last call.
    [[nodiscard]] std::vector<std::string> takeCautions() const;

    /// Of a species in boxes of one photo. Throws FileError for the photo, and Error if the model lacks the species.
    [[nodiscard]] std::vector<HeatMap> heatMaps(const SurveyPhoto& photo,
                                                const std::vector<std::pair<Box, std::string>>& speciesInBoxes) const;

private:
    using Outcome = std::variant<Result, Failure>;

    [[nodiscard]] Size inputSize() const { return {model().graph.input.width, model().graph.input.height}; }
    [[nodiscard]] std::vector<FoundPhoto> nextGroup(const PhotoSource& source) const;
    [[nodiscard]] std::vector<Outcome> classifyGroup(const std::vector<FoundPhoto>& group) const;
    [[nodiscard]] Result classifyParts(const std::filesystem::path& file) const;

    ModelFile m_file;
    std::unique_ptr<Engine> m_engine;
    Run m_run;
    std::size_t m_batch;
    Looking m_looking;
    /// Photos with boxes past the finder's limit.
    std::unique_ptr<std::atomic<std::int64_t>> m_crowded = std::make_unique<std::atomic<std::int64_t>>();
};

} // namespace weedscope
