#include "ui/evaluate/evaluate_page.h"

#include "ui/evaluate/reliability_pane.h"
#include "ui/evaluate/run_score.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace weedscope::ui {

EvaluatePage::EvaluatePage(Workspace& workspace, const QList<QAction*>& importLabels)
    : m_workspace(workspace)
    , m_truth(new QComboBox)
    , m_shares(new QComboBox)
    , m_noTruth(new QWidget)
    , m_reliability(new ReliabilityPane(workspace.session))
{
    m_truth->addItems(
        {tr("Against reviews and imported labels"), tr("Against reviews"), tr("Against imported labels")});
    m_truth->setAccessibleName(tr("Truth"));
    m_shares->addItems({tr("Counts"), tr("Shares of each row")});
    m_shares->setAccessibleName(tr("Cells"));
    auto* choices = new QHBoxLayout;
    for (QComboBox* box : {m_truth, m_shares}) {
        choices->addWidget(box);
        connect(box, &QComboBox::activated, this, &EvaluatePage::refresh);
    }
    choices->addWidget(plainLabel(tr("Click a cell to see its photos. To see two runs, choose Compare with.")), 1);

    auto* advice = new QVBoxLayout(m_noTruth);
    advice->addStretch();
    for (QLabel* label : {headingLabel(tr("There is no truth to judge the model by yet"), 1.4),
                          plainLabel(tr("Review some photos, or import labels."))}) {
        label->setAlignment(Qt::AlignCenter);
        advice->addWidget(label);
    }
    for (QAction* action : importLabels)
        advice->addWidget(buttonFor(action), 0, Qt::AlignHCenter);
    advice->addStretch();

    auto* sides = new QHBoxLayout;
    sides->addWidget(m_noTruth);
    for (RunScore*& score : m_scores) {
        sides->addWidget(score = new RunScore(workspace.session), 1);
        connect(score, &RunScore::picked, this,
                [this, compared = &score != m_scores.data()](const std::vector<SpeciesId>& truths,
                                                             const std::vector<SpeciesId>& answers) {
                    Filter filter{m_workspace.records.filter().scope};
                    filter.cells = {truth(), truths, answers, compared};
                    m_workspace.records.setFilter(filter);
                    Q_EMIT photosWanted();
                });
    }
    sides->addWidget(m_reliability);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choices);
    layout->addLayout(sides, 1);
    connect(&workspace.records, &RecordsModel::refreshed, this, &EvaluatePage::refresh);
}

Truth EvaluatePage::truth() const
{
    return static_cast<Truth>(m_truth->currentIndex());
}

void EvaluatePage::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void EvaluatePage::refresh()
{
    if (!isVisible())
        return;
    const Survey& survey = m_workspace.survey();
    const std::vector<Evaluation> evaluations = evaluate(survey, m_workspace.records.filter().scope, truth());
    const bool hasTruth = evaluations[0].confusion.accuracy().whole > 0;
    m_noTruth->setVisible(!hasTruth);
    m_reliability->setVisible(hasTruth && evaluations.size() == 1);
    m_reliability->setEvaluation(evaluations[0]);
    for (std::size_t side = 0; side < m_scores.size(); ++side) {
        m_scores[side]->setVisible(hasTruth && side < evaluations.size());
        if (const RunId run = side == 0 ? survey.runPair().shown : survey.runPair().compared;
            hasTruth && side < evaluations.size())
            m_scores[side]->show(run == 0 ? tr("Each photo's latest run") : nameOf(survey.run(run)),
                                 {survey, evaluations[side], m_shares->currentIndex() == 1});
    }
}

} // namespace weedscope::ui
