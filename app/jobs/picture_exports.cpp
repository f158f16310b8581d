#include "app/jobs/picture_exports.h"

#include "app/jobs/classifier.h"
#include "engine/engines/registry.h"
#include "storage/export/photo_files.h"
#include "ui/photos/cutting.h"
#include "ui/plots/overlays.h"
#include "ui/plots/plot_file.h"

#include <map>

namespace weedscope {
namespace {

using namespace ui;

// `draw` gets the place of the picture, under which there is room for the legend.
void writeWithLegend(const std::filesystem::path& file, QSize size, const Legend& legend,
                     const std::function<void(QPainter&, const QRectF&)>& draw)
{
    const QFont font = scaled(printFont(), std::max(1.2, size.width() / 900.0));
    QImage picture(1, 1, QImage::Format_RGB32);
    QPainter painter(&picture);
    painter.setFont(font);
    const int below = static_cast<int>(legendHeight(painter, legend, size.width())) + 8;
    painter.end();
    picture = QImage(size + QSize(0, below), QImage::Format_RGB32);
    picture.fill(Qt::white);
    painter.begin(&picture);
    painter.setFont(font);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    draw(painter, QRectF({}, size));
    painter.end();
    writePicture(file, picture);
}

} // namespace

std::vector<Failure> writeOverlays(const Survey& survey, const Records& tiles, const std::filesystem::path& folder,
                                   const Progress& progress)
{
    Records photos;
    for (const RecordRef ref : tiles)
        if (photos.empty() || photos.back().photo != ref.photo)
            photos.push_back(ref);
    const std::vector<std::string> stems = uniqueStems(survey, photos, Naming::ByPhoto);
    return forEachPhoto(survey, photos, progress, [&](const SurveyPhoto& photo, std::span<const std::size_t> places) {
        const std::uint32_t index = photos[places[0]].photo;
        const QImage picture = cutPictures(photo.file, photo.facts.hash, {Box()}, 2400)[0];
        writeWithLegend(
            folder / (stems[places[0]] + ".jpg"), picture.size(), coverLegend(survey, index),
            [&](QPainter& painter, const QRectF& frame) { drawTiledPhoto(painter, frame, picture, survey, index); });
    });
}

std::vector<Failure> writeHeatMaps(const Survey& survey, const Records& records, const std::filesystem::path& folder,
                                   const Progress& progress)
{
    constexpr int side = 512;
    std::map<RunId, Classifier> classifiers;
    for (const RecordRef ref : records)
        if (const RunId run = survey.photo(ref).run; !classifiers.contains(run))
            classifiers.emplace(run, Classifier::again(survey.run(run).run, defaultEngine));
    const std::vector<std::string> stems = uniqueStems(survey, records);
    return forEachPhoto(survey, records, progress, [&](const SurveyPhoto& photo, std::span<const std::size_t> places) {
        std::vector<Box> boxes;
        std::vector<std::pair<Box, std::string>> speciesInBoxes;
        for (const std::size_t place : places)
            speciesInBoxes.emplace_back(boxes.emplace_back(survey.record(records[place]).box),
                                        survey.nameOf(survey.record(records[place]).named));
        const std::vector<HeatMap> heat = classifiers.at(photo.run).heatMaps(photo, speciesInBoxes);
        const std::vector<QImage> pictures = cutPictures(photo.file, photo.facts.hash, boxes, side);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const Record& record = survey.record(records[places[i]]);
            const QString named = toQt(survey.nameOf(record.named)) + ' ' + confidenceText(record.confidence);
            const Legend legend = {{survey.isUnsure(record)
                                        ? QCoreApplication::translate("Plots", "Unsure: perhaps %1").arg(named)
                                        : named,
                                    colourOf(survey, record.named)}};
            writeWithLegend(folder / (stems[places[i]] + ".jpg"),
                            pictures[i].size().scaled(side, side, Qt::KeepAspectRatio).expandedTo({1, 1}), legend,
                            [&](QPainter& painter, const QRectF& frame) {
                                painter.drawImage(frame, pictures[i]);
                                drawHeat(painter, frame, heat[i]);
                                drawLegend(painter, frame.translated(0, frame.height() + 4), legend, {});
                            });
        }
    });
}

} // namespace weedscope
