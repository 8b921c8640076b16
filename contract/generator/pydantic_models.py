"""Pydantic models, made from the published schemas alone by datamodel-code-generator."""

from functools import cache

from datamodel_code_generator import DataModelType, InputFileType, generate
from datamodel_code_generator.enums import StrictTypes, TargetPydanticVersion
from datamodel_code_generator.format import Formatter, PythonVersion


@cache
def models(schema: str, *, header: str, refuse_unknown_keys: bool) -> str:
    source = generate(
        schema,
        input_file_type=InputFileType.JsonSchema,
        output_model_type=DataModelType.PydanticV2BaseModel,
        target_python_version=PythonVersion.PY_311,
        target_pydantic_version=TargetPydanticVersion("2.14"),
        # With None for a default, every verdict would be sent with `"mutated_output": null`.
        use_missing_sentinel=True,
        strict_nullable=True,
        strict_types=[StrictTypes.bool, StrictTypes.int],
        extra_fields="forbid" if refuse_unknown_keys else "ignore",
        capitalise_enum_members=True,
        use_schema_description=True,
        use_field_description=True,
        use_single_line_docstring=True,
        custom_file_header=f"# {header}",
        formatters=[Formatter.BUILTIN],
    )
    return str(source)
