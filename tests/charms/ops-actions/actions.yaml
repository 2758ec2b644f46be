count:
  description: Add to a counter that is kept on the controller.
  params:
    step: {type: integer, default: 1, minimum: 1}
  additionalProperties: false
refuse:
  description: Fail, with a reason.
crash:
  description: Raise an exception.
linger:
  description: Run until cancelled.
survey:
  description: Report the planned units and the cloud.
