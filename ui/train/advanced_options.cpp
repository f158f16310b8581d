#include "ui/train/advanced_options.h"

#include "ui/session/model_list.h"
#include "ui/widgets/controls.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QThread>

namespace weedscope::ui {

AdvancedOptions::AdvancedOptions(const ModelList& models) : m_models(models), m_form(new QFormLayout(this))
{
    m_form->setContentsMargins({});
    addNumber("--epochs", tr("Epochs"), tr("Passes over the photos"), 100000, tr("Usual"));
    addChoice("--validation", tr("Validation"), tr("The share of the photos that is set aside to check the model"),
              {{tr("Usual"), {}}, {tr("5%"), "0.05"}, {tr("10%"), "0.1"}, {tr("20%"), "0.2"}, {tr("30%"), "0.3"}});
    addChoice("--split", tr("Keep together"),
              tr("Photos taken moments apart are nearly alike, so they must stay on one side of the validation split, "
                 "or the score flatters"),
              {{tr("Moments"), {}}, {tr("Whole hours"), "hours"}, {tr("Nothing (random)"), "random"}});
    addModelChoice("--compare", tr("Old model"), tr("It is scored on the same validation photos"), tr("Usual"));
    addModelChoice("--teacher", tr("Teacher"),
                   tr("A larger model of the same classes, whose answers the new one imitates"), tr("None"));
    addPath("--strangers", tr("Strangers"), tr("Pictures of anything else, of which the model is to be unsure"));
    addNumber("--size", tr("Picture size"), tr("The side of the network's input"), 1024, tr("Usual"), tr(" px"));
    m_onlyFromNothing = {addPath("--from", tr("Pretrained weights"), tr("For this architecture, such as ImageNet's"),
                                 tr("Weights (*.safetensors)")),
                         addChoice("--preprocess", tr("Preprocessing"), tr("How the photos are varied while it learns"),
                                   {{tr("Usual"), {}},
                                    {tr("Field photos"), "field"},
                                    {tr("The paper's IPT"), "ipt"},
                                    {tr("The paper's FIPT"), "fipt"}})};
    addChoice("--device", tr("Device"), tr("CUDA needs a LibTorch that has it"),
              {{tr("CUDA if present"), {}}, {tr("CPU"), "cpu"}, {tr("CUDA"), "cuda"}});
    addNumber("--threads", tr("Threads"), tr("Fewer leave room for other work"), QThread::idealThreadCount(),
              tr("Every core"));
    addNumber("--seed", tr("Seed"), tr("Chooses the split, the first weights and the crops"), 1000000, tr("Usual"));
    auto* credit = new QLineEdit;
    credit->setAcceptDrops(false);
    connect(credit, &QLineEdit::textChanged, this, &AdvancedOptions::changed);
    add(tr("Credit"), tr("Whose photos and labels these are; kept in the model"),
        {"--credit", credit, [credit] { return credit->text().trimmed(); }});
}

QWidget* AdvancedOptions::add(const QString& label, const QString& help, Option option)
{
    option.field->setObjectName(option.flag);
    option.field->setToolTip(help);
    m_form->addRow(label, option.field);
    return m_options.emplace_back(std::move(option)).field;
}

QWidget* AdvancedOptions::addNumber(const char* flag, const QString& label, const QString& help, int most,
                                    const QString& usual, const QString& suffix)
{
    auto* box = new QSpinBox;
    box->setMaximum(most);
    box->setSpecialValueText(usual);
    box->setSuffix(suffix);
    connect(box, &QSpinBox::valueChanged, this, &AdvancedOptions::changed);
    return add(label, help,
               {flag, box, [box] { return box->value() > 0 ? QString::number(box->value()) : QString(); }});
}

QComboBox* AdvancedOptions::addChoice(const char* flag, const QString& label, const QString& help,
                                      const QList<std::pair<QString, QString>>& choices)
{
    QComboBox* box = narrowCombo(flag);
    for (const auto& [text, value] : choices)
        box->addItem(text, value);
    connect(box, &QComboBox::currentIndexChanged, this, &AdvancedOptions::changed);
    add(label, help, {flag, box, [box] { return box->currentData().toString(); }});
    return box;
}

void AdvancedOptions::addModelChoice(const char* flag, const QString& label, const QString& help, const QString& usual)
{
    const auto list = [this, usual, box = addChoice(flag, label, help, {})] {
        setChoices(*box, Choices{{usual, QString()}} + m_models.choices(), box->currentData());
    };
    connect(&m_models, &ModelList::changed, this, list);
    list();
}

QWidget* AdvancedOptions::addPath(const char* flag, const QString& label, const QString& help, const QString& filter)
{
    enum Row : std::uint8_t { None, Ask, Chosen };
    QComboBox* box =
        addChoice(flag, label, help, {{tr("None"), {}}, {filter.isEmpty() ? tr("A folder…") : tr("A file…"), {}}});
    connect(box, &QComboBox::activated, this, [=, this](int row) {
        if (row != Ask)
            return;
        const QString start = box->itemData(Chosen).toString();
        if (const QString path = filter.isEmpty() ? QFileDialog::getExistingDirectory(this, label, start)
                                                  : QFileDialog::getOpenFileName(this, label, start, filter);
            !path.isEmpty()) {
            box->removeItem(Chosen);
            box->addItem(QFileInfo(path).fileName(), path);
        }
        box->setCurrentIndex(box->count() > Chosen ? Chosen : None);
    });
    return box;
}

void AdvancedOptions::setFineTuning(bool fineTuning)
{
    for (QWidget* field : m_onlyFromNothing)
        m_form->setRowVisible(field, !fineTuning);
}

QStringList AdvancedOptions::arguments() const
{
    QStringList arguments;
    for (const Option& option : m_options)
        if (const QString value = option.value(); !value.isEmpty() && m_form->isRowVisible(option.field))
            // Joined where the value could be taken for another option.
            arguments << (value.startsWith('-') ? QStringList{option.flag + '=' + value}
                                                : QStringList{option.flag, value});
    return arguments;
}

} // namespace weedscope::ui
