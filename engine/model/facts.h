#pragma once

#include "engine/model/graph.h"

#include <filesystem>
#include <map>

namespace weedscope {

/// What a list of models tells of one, without its weights.
struct ModelFacts {
    struct LayerFacts {
        std::string name;
        std::string kind;
        Shape output;
        std::size_t weights = 0;
        std::int64_t multiplyAdds = 0;
    };

    /// "binary" or "int8", by what does most of the work; or "float", of which only the layers with weights are listed.
    std::string arithmetic;
    std::vector<std::string> classes;
    Shape input;
    std::vector<LayerFacts> layers;
    MultiplyAdds work;
    /// Of every kind, float too.
    std::int64_t multiplyAdds = 0;
    std::int64_t fileBytes = 0;
    std::map<std::string, std::string> provenance;

    /// Entries of the provenance; empty where there is none, or it is no number.
    [[nodiscard]] std::string text(const std::string& key) const;
    [[nodiscard]] std::optional<double> number(const std::string& key) const;
};

/// Throws FileError.
ModelFacts readModelFacts(const std::filesystem::path& file);

} // namespace weedscope
