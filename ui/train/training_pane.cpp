#include "ui/train/training_pane.h"

#include "ui/charts/chart_view.h"
#include "ui/widgets/labels.h"

#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedLayout>

namespace weedscope::ui {
namespace {

using enum Training::State;

constexpr int mostMessages = 5000;

QString durationText(double seconds)
{
    if (seconds < 60)
        return TrainingPane::tr("%1 s").arg(std::max(1, qRound(seconds)));
    const qint64 minutes = qRound64(seconds / 60);
    return minutes < 60 ? TrainingPane::tr("%1 min").arg(minutes)
                        : TrainingPane::tr("%L1 h %2 min").arg(minutes / 60).arg(minutes % 60);
}

/// Whole epochs, at most eight of them.
std::vector<std::pair<double, QString>> epochTicks(int epochs)
{
    int step = 1;
    for (int turn = 0; epochs / step > 8; ++turn)
        step = turn % 3 == 1 ? step * 5 / 2 : step * 2;
    std::vector<std::pair<double, QString>> ticks;
    for (int epoch = step; epoch <= epochs; epoch += step)
        ticks.emplace_back(epoch, QString::number(epoch));
    return ticks;
}

QPushButton* namedButton(const char* name, const QString& text)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    return button;
}

} // namespace

TrainingPane::TrainingPane(Training& training)
    : m_training(training)
    , m_status(headingLabel({}, 1.1))
    , m_problem(plainLabel({}))
    , m_bar(new QProgressBar)
    , m_stop(namedButton("stopTraining", tr("Stop")))
    , m_resume(namedButton("resumeTraining", tr("Resume")))
    , m_discard(namedButton("discardTraining", {}))
    , m_showMessages(namedButton("showMessages", tr("Messages")))
    , m_stack(new QStackedLayout)
    , m_loss(new ChartView)
    , m_accuracy(new ChartView)
    , m_messages(new QPlainTextEdit)
{
    m_status->setObjectName("trainingStatus");
    m_problem->setObjectName("trainingProblem");
    m_problem->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (QLabel* label : {m_status, m_problem})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_bar->setAccessibleName(tr("Training"));
    m_bar->setFixedWidth(10 * fontMetrics().height());
    m_stop->setToolTip(tr("It can be resumed, also after the window is closed"));
    m_showMessages->setCheckable(true);
    m_messages->setObjectName("trainingMessages");
    m_messages->setAccessibleName(tr("The trainer's messages"));
    m_messages->setReadOnly(true);
    m_messages->setMaximumBlockCount(mostMessages);
    m_loss->setObjectName("lossCurve");
    m_accuracy->setObjectName("accuracyCurves");

    auto* top = new QHBoxLayout;
    top->addWidget(m_status, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_bar, m_stop, m_resume, m_discard, m_showMessages})
        top->addWidget(widget);
    auto* curves = new QWidget;
    auto* sides = new QHBoxLayout(curves);
    sides->setContentsMargins({});
    for (ChartView* view : {m_loss, m_accuracy}) {
        view->setMinimumSize(200, 170);
        sides->addWidget(view, 1);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(m_problem);
    layout->addLayout(m_stack, 1);
    m_stack->addWidget(curves);
    m_stack->addWidget(m_messages);

    connect(m_stop, &QPushButton::clicked, &training, &Training::stop);
    connect(m_resume, &QPushButton::clicked, &training, &Training::resume);
    connect(m_discard, &QPushButton::clicked, this, &TrainingPane::askToDiscard);
    connect(m_showMessages, &QPushButton::toggled, this, &TrainingPane::showCurvesOrMessages);
    connect(&training, &Training::stateChanged, this, &TrainingPane::showState);
    connect(&training, &Training::progressed, this, &TrainingPane::showProgress);
    connect(&training, &Training::epochsChanged, this, [this] {
        if (!m_drawSoon.isActive())
            m_drawSoon.start(250);
    });
    m_drawSoon.setSingleShot(true);
    m_drawSoon.callOnTimeout(this, &TrainingPane::showCurves);
    connect(&training, &Training::said, m_messages, &QPlainTextEdit::appendPlainText);
    showState();
}

bool TrainingPane::askToDiscard()
{
    if (m_training.hasCheckpoint()) {
        QMessageBox question(
            QMessageBox::Question, tr("Discard the training"),
            tr("The training of %1 is not finished. Discard what it has learnt?").arg(m_training.modelName()),
            QMessageBox::Discard | QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::Cancel);
        if (question.exec() != QMessageBox::Discard)
            return false;
    }
    m_training.discard();
    return true;
}

void TrainingPane::showState()
{
    const Training::State state = m_training.state();
    const bool hadFocus = isAncestorOf(QApplication::focusWidget());
    m_bar->setVisible(state == Running);
    m_stop->setVisible(state == Running);
    m_resume->setVisible(state == Stopped || state == Failed);
    m_resume->setText(state == Failed ? tr("Try again") : tr("Resume"));
    m_discard->setVisible(state != Running);
    m_discard->setText(m_training.hasCheckpoint() ? tr("Discard…") : tr("Close"));
    m_problem->setText(m_training.problem());
    m_problem->setVisible(!m_training.problem().isEmpty());
    m_problem->setStyleSheet(QString("QLabel { background: %1; color: #1C1C1C; padding: 4px; }")
                                 .arg(state == Failed ? "#FBD9D3" : "#FFEFC2"));
    if (hadFocus)
        (state == Running ? m_stop : state == Finished ? m_discard : m_resume)->setFocus();
    if (state == Running || m_messages->document()->isEmpty())
        m_messages->setPlainText(trainingCommand(m_training.arguments()));
    showProgress();
    showCurves();
}

QString TrainingPane::status() const
{
    const QString name = m_training.modelName();
    const int done = m_training.epochs().empty() ? 0 : m_training.epochs().back().number;
    const int planned = m_training.plannedEpochs();
    const Training::Stage& stage = m_training.stage();
    switch (m_training.state()) {
    case Stopped:
        return done > 0 ? tr("%3: stopped after epoch %L1 of %L2").arg(done).arg(planned).arg(name)
                        : tr("%1: stopped before it was finished").arg(name);
    case Failed:
        return tr("%1 could not be trained").arg(name);
    case Finished:
        return tr("%1 is trained, and is in the list below").arg(name);
    default:
        break;
    }
    const QString doing = stage.name == "reading"     ? tr("reading the photos")
                          : stage.name == "exporting" ? tr("checking and writing the model")
                          : stage.name.isEmpty()      ? tr("starting")
                          : done == 0                 ? tr("the first epoch")
                                      : tr("epoch %L1 of %L2").arg(std::min(done + 1, planned)).arg(planned);
    return stage.secondsLeft ? tr("%1: %2, %3 left").arg(name, doing, durationText(*stage.secondsLeft))
                             : tr("%1: %2…").arg(name, doing);
}

void TrainingPane::showProgress()
{
    m_status->setText(status());
    m_bar->setValue(qRound(100 * m_training.stage().done));
}

void TrainingPane::showCurves()
{
    const int planned = m_training.plannedEpochs();
    const auto curveOf = [&](const QString& name, int colour, double Training::Epoch::* figure) {
        const bool isShare = figure != &Training::Epoch::loss;
        Curve curve{name, colour, colour};
        QString latest;
        for (const Training::Epoch& epoch : m_training.epochs()) {
            if (!std::isfinite(epoch.*figure))
                continue;
            latest = isShare ? percentText(epoch.*figure) : QLocale().toString(epoch.*figure, 'f', 3);
            curve.points.push_back({static_cast<double>(epoch.number),
                                    {epoch.*figure * (isShare ? 100 : 1)},
                                    tr("%2 after epoch %L1: %3").arg(epoch.number).arg(name, latest)});
        }
        curve.name += ' ' + latest;
        return curve;
    };
    const auto draw = [&](ChartView* view, const QString& label, std::vector<Curve> curves) {
        // Markers would hide a long curve, and a lone point needs one.
        const bool marked = planned <= 40 || m_training.epochs().size() < 2;
        view->setChart({.style = marked ? Chart::Style::Lines : Chart::Style::Traces,
                        .xLabel = tr("Epoch"),
                        .title = label,
                        .curves = std::move(curves),
                        .xTicks = epochTicks(planned)},
                       Ink::of(palette()));
        view->xAxis->setRange(0, 1.03 * std::max(1, planned));
    };
    draw(m_loss, tr("Loss"), {curveOf(tr("Training loss"), 0, &Training::Epoch::loss)});
    draw(m_accuracy, tr("Accuracy (%)"),
         {curveOf(tr("Training"), 0, &Training::Epoch::trainingAccuracy),
          curveOf(tr("Validation"), 1, &Training::Epoch::validationAccuracy)});
    m_accuracy->yAxis->setRange(0, 104);
    showCurvesOrMessages();
}

void TrainingPane::showCurvesOrMessages()
{
    const bool hasCurves = !m_training.epochs().empty();
    m_showMessages->setVisible(hasCurves);
    m_stack->setCurrentIndex(hasCurves && !m_showMessages->isChecked() ? 0 : 1);
}

void TrainingPane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        showCurves();
}

} // namespace weedscope::ui
