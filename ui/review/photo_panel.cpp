#include "ui/review/photo_panel.h"

#include "storage/project/runs.h"
#include "ui/plots/overlays.h"
#include "ui/review/loupe.h"
#include "ui/review/probability_bars.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QAction>
#include <QPushButton>
#include <QVBoxLayout>

namespace weedscope::ui {

PhotoPanel::PhotoPanel(Workspace& workspace)
    : m_workspace(workspace)
    , m_loupe(new Loupe(workspace.survey()))
    , m_verdict(headingLabel({}, 1.3))
    , m_facts(plainLabel({}))
    , m_bars(new ProbabilityBars)
{
    const auto addView = [this](const QString& text, const char* name, const QKeySequence& key,
                                const std::function<void()>& work) {
        auto* action = m_actions.emplace_back(new QAction(text, this));
        action->setObjectName(name);
        action->setShortcut(key);
        connect(action, &QAction::triggered, this, work);
        return action;
    };
    m_heat = addView(tr("&Heat map"), "heat", Qt::Key_H, [this] { showHeat(); });
    m_tiles =
        addView(tr("Species &overlay"), "overlay", Qt::Key_O, [this] { m_loupe->setShowsTiles(m_tiles->isChecked()); });
    QAction* zoom = addView(tr("&Zoom"), "zoom", Qt::Key_Z, [this] { m_loupe->toggleZoom(); });
    addView(tr("Zoom &in"), "zoomIn", {}, [this] {
        m_loupe->zoomBy(1.5);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addView(tr("Zoom o&ut"), "zoomOut", Qt::Key_Minus, [this] { m_loupe->zoomBy(1 / 1.5); });
    m_heat->setCheckable(true);
    m_tiles->setCheckable(true);

    m_verdict->setObjectName("verdict");
    m_facts->setObjectName("facts");
    m_bars->setObjectName("probabilities");
    m_facts->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* buttons = new QHBoxLayout;
    for (QAction* action : {zoom, m_heat, m_tiles}) {
        QPushButton* button = buttonFor(action);
        button->setFocusPolicy(Qt::NoFocus);
        buttons->addWidget(button);
    }
    m_tiles->setChecked(true);
    for (QLabel* label : {m_verdict, m_facts})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 8, 8, 8);
    layout->addWidget(m_loupe, 1);
    layout->addLayout(buttons);
    layout->addWidget(m_verdict);
    layout->addWidget(m_bars);
    layout->addWidget(m_facts);
    connect(&m_heatLane, &Lane::failed, this,
            [this](const QString& reason) { Q_EMIT m_workspace.session.noted(tr("No heat map: %1").arg(reason)); });
}

void PhotoPanel::showRecord(std::optional<RecordRef> ref)
{
    m_record = ref && m_workspace.survey().has(*ref) ? ref : std::nullopt;
    m_loupe->showRecord(m_record);
    m_verdict->setText(m_record ? verdict() : QString());
    m_facts->setText(m_record ? facts() : QString());
    m_tiles->setEnabled(m_record && !m_workspace.survey().record(*m_record).box.isWhole());
    showProbabilities();
    showHeat();
}

QString PhotoPanel::verdict() const
{
    const Survey& survey = m_workspace.survey();
    const Record& record = survey.record(*m_record);
    const QString species = toQt(survey.nameOf(record.label()));
    if (record.isReviewed())
        return record.reviewed == record.named
                   ? tr("%1, confirmed").arg(species)
                   : tr("%1, corrected from %2").arg(species, toQt(survey.nameOf(record.named)));
    return (survey.isUnsure(record) ? tr("Unsure: perhaps %1, %2") : tr("%1, %2"))
        .arg(species, confidenceText(record.confidence));
}

QString PhotoPanel::facts() const
{
    const Survey& survey = m_workspace.survey();
    const SurveyPhoto& photo = survey.photo(*m_record);
    const Record& record = survey.record(*m_record);
    const Run& run = survey.run(photo.run).run;
    QStringList lines;
    if (!record.note.empty())
        lines << tr("Note: %1")
                     .arg(fontMetrics().elidedText(toQt(record.note).simplified(), Qt::ElideRight, 3 * width()));
    if (!record.box.isWhole()) {
        QStringList cover;
        for (const LegendEntry& entry : coverLegend(survey, m_record->photo))
            cover << entry.text;
        lines << tr("Cover of this photo: %1").arg(cover.mid(0, 12).join(", "));
    }
    if (photo.importedLabel != noSpecies)
        lines << tr("Imported label: %1").arg(toQt(survey.nameOf(photo.importedLabel)));
    const std::string_view folder = photo.folder();
    lines << tr("%1, %2 × %3")
                 .arg(toQt(photo.file.substr(folder.size() < 2 ? 0 : folder.rfind('/', folder.size() - 2) + 1)),
                      QString::number(photo.facts.size.width), QString::number(photo.facts.size.height));
    QStringList taken = {toQt(photo.facts.capture.time).replace('T', ' '), toQt(photo.facts.capture.camera)};
    if (const std::optional<Patch> patch = survey.patch(*m_record))
        taken << (photo.facts.capture.position ? tr("%1°, %2°") : tr("%1°, %2° by the track"))
                     .arg(patch->centre.latitude, 0, 'f', 6)
                     .arg(patch->centre.longitude, 0, 'f', 6);
    taken.removeAll({});
    lines << taken.join(" · ") << tr("Named by %1 on %2").arg(toQt(run.modelName), toQt(run.engineName));
    lines.removeAll({});
    return lines.join('\n');
}

void PhotoPanel::showProbabilities()
{
    const Survey& survey = m_workspace.survey();
    std::vector<ProbabilityBars::Bar> bars;
    if (m_record) {
        m_workspace.session.attempt([&] {
            const SurveyPhoto& photo = survey.photo(*m_record);
            const Run& run = survey.run(photo.run).run;
            const std::vector<std::int32_t> scores =
                scoresOf(*m_workspace.session.project(), photo.run, photo.id, survey.record(*m_record).box);
            if (scores.size() != run.classes.size())
                return;
            double stranger = 1;
            for (auto name = run.classes.begin(); const double probability : probabilities(scores, run.calibration)) {
                const SpeciesId species = survey.findSpecies(*name);
                bars.push_back(
                    {toQt(*name++), species == noSpecies ? Qt::gray : colourOf(survey, species), probability});
                stranger -= probability;
            }
            if (run.calibration.strangerScore)
                bars.push_back(
                    {tr("Unlike the training photos"), palette().color(QPalette::Text), std::max(0.0, stranger)});
        });
    }
    m_bars->setBars(std::move(bars));
}

void PhotoPanel::showHeat()
{
    const Survey& survey = m_workspace.survey();
    const auto wanted = m_record && m_heat->isChecked()
                            ? std::optional(std::pair(*m_record, survey.photo(*m_record).run))
                            : std::nullopt;
    if (std::exchange(m_heated, wanted) == wanted)
        return;
    m_loupe->setHeat({});
    if (!wanted)
        return;
    const Record& record = survey.record(*m_record);
    m_heatLane.supersede([this, wanted, heatMap = m_workspace.jobs.heatMap, run = survey.run(wanted->second).run,
                          photo = survey.photo(*m_record), box = record.box,
                          species = survey.nameOf(record.named)](const Progress& /*progress*/) {
        return [=, this, heat = heatMap(run, photo, box, species)] {
            if (m_heated != wanted)
                return;
            m_loupe->setHeat(heat);
            Q_EMIT m_workspace.session.noted(tr("Yellow is where the model sees %1.").arg(toQt(species)));
        };
    });
}

} // namespace weedscope::ui
